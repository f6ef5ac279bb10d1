import catalogue
import srsly
from srsly.msgpack import msgpack_decoders, msgpack_encoders

import talkturn


def test_bytes_are_those_of_plain_srsly(monkeypatch):
    doc = talkturn.blank()("Doctor: Any pain?\nPatient: No.")
    saved = doc.to_bytes()
    for registry in (msgpack_encoders, msgpack_decoders):
        assert registry.get_all() == catalogue.Registry.get_all(registry)
        monkeypatch.delattr(registry, "get_all")
    assert doc.to_bytes() == saved


def test_a_codec_that_is_registered_later_is_used(monkeypatch):
    def encode(value, chain=None):
        return sorted(value) if isinstance(value, frozenset) else value

    srsly.msgpack_dumps([])
    monkeypatch.setitem(catalogue.REGISTRY, (*msgpack_encoders.namespace, "sets"), encode)
    assert srsly.msgpack_loads(srsly.msgpack_dumps(frozenset([2, 1]))) == [1, 2]
