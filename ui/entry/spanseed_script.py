from spanseed.ui.shell import show

show()
