from spanseed.cli import main

main(prog_name="spanseed")
