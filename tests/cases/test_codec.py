import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from autograder.cases.calls import Instance
from autograder.cases.codec import Malformed, by_name, decode, encode

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)
keys = st.none() | st.booleans() | st.integers() | st.text() | st.binary()
values = st.recursive(
    keys | st.floats(allow_nan=False) | st.frozensets(keys),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys | st.tuples(keys), inner),
    max_leaves=12,
)


@quick
@given(values)
def test_plain_data_comes_back(value):
    assert decode(encode(value)) == value


@quick
@given(arrays(st.sampled_from(["<f2", "<f4", "<f8", "<i8", "<i4", "u1", "?"]), array_shapes(min_dims=0, min_side=0)))
def test_a_transposed_array_comes_back(array):
    np.testing.assert_array_equal(decode(encode([array.T, b"after"]))[0], array.T, strict=True)


@quick
@given(st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_damage_raises_nothing_but_malformed(place, junk):
    data = encode({"a": np.ones((2, 3)), ("b", 1): [b"xy", {1, 2}]})
    with contextlib.suppress(Malformed):
        decode(data[:place] + junk + data[place + len(junk) :])
    with pytest.raises(Malformed):
        decode(data[: place % len(data)])


def test_an_empty_array_cannot_claim_a_huge_axis():
    with pytest.raises(Malformed):
        decode(encode(np.zeros((10**7, 0))))


def test_a_dataclass_is_built_only_if_it_was_asked_for():
    data = encode(Instance({"x": 1}))
    assert decode(data, by_name(Instance)) == Instance({"x": 1})
    with pytest.raises(Malformed):
        decode(data)
