"""A matrix product on one thread. NumPy's would start threads that compete with the encoder's."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from spanseed.engine.models.windows import Floats
from spanseed.engine.onnx.sessions import session_of


class Product:
    """From rows [n, d] to their inner products with each row of the matrix, [n, m]."""

    def __init__(self, matrix: Floats) -> None:
        rows, products = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in ("rows", "products")
        )
        node = helper.make_node("MatMul", ["rows", "matrix"], ["products"])
        weights = numpy_helper.from_array(matrix.T, "matrix")
        model = helper.make_model(
            helper.make_graph([node], "product", [rows], [products], [weights]),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 21)],
        )
        self._session = session_of(model.SerializeToString())

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"rows": rows.astype(np.float32)})[0])
