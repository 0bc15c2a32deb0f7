import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from prososeg.speakers.products import product


@given(st.integers(0, 5), st.integers(0, 9), st.integers(0, 40))
def test_the_product_is_numpys(rows, depth, width):
    random = np.random.default_rng(0)
    left, right = random.standard_normal((rows, depth)), random.standard_normal((width, depth)).T
    np.testing.assert_allclose(product(left, right), left @ right, atol=1e-5)
