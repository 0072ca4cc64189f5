from hypothesis import strategies as st

from autograder.authoring import Instance, normal_numbers, whole_numbers


@st.composite
def points(draw, tiny=False):
    N, K = draw(st.integers(1, 4)), draw(st.integers(2, 3))
    numbers = whole_numbers(draw) if tiny else normal_numbers(draw)
    return Instance({"x": numbers(N)}, {"N": N, "K": K}, (K,), {"means": numbers(K), "logits": numbers(K)})
