"""The optional local models."""

import os
from dataclasses import replace

import pytest

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.reranker import LocalReranker
from mindprint.bootstrap import build_services
from mindprint.errors import Unavailable
from mindprint.settings import Settings
from tests.support.builders import message, mind_on


def notes(**texts):
    return [message(text, id, "guest", conversation_id=id) for id, text in texts.items()]


def test_bert_in_numpy_agrees_with_the_same_model_in_onnx():
    texts = ["Short.", "A longer text, so that the shorter one in its batch is padded."]
    ours = LocalEmbedder("sentence-transformers/all-MiniLM-L6-v2").embed(texts)
    assert ours == pytest.approx(LocalEmbedder().embed(texts), abs=1e-3)


@pytest.mark.skipif(not os.environ.get("CI"), reason="Downloads 470 MB. Set CI=1 to run it.")
def test_one_setting_finds_a_message_in_another_language(home):
    mind = mind_on(build_services(Settings(home=home, embedding_model="local:multilingual")))
    mind.observe(notes(ja="会議が嫌いです", de="Ich mag Katzen", es="Mañana lloverá"))
    for question, id in [("I dislike meetings", "ja"), ("Who likes cats?", "de"), ("下雨", "es")]:
        assert mind.retrieve(question).messages[0].id == id


def test_the_reranker_tells_an_answer_from_a_text_on_the_topic():
    texts = ["The harbour bridge is a fine sight.", "The harbour bridge is 503 metres long."]
    on_the_topic, answer = LocalReranker().scores("How long is the harbour bridge?", texts)
    assert answer > on_the_topic + 3


def test_rerank_changes_the_order_and_without_its_model_says_so(services):
    class PrefersTea:
        def scores(self, question, texts):
            return LocalEmbedder().embed(texts) @ LocalEmbedder().embed(["tea"])[0] * 1000

    def missing(name):
        raise Unavailable("This deployment has no local models.")

    def asked(port):
        return mind_on(replace(services, port=port)).retrieve("coffee", top_n=1, rerank=True)

    mind_on(services).observe(notes(coffee="I drink coffee.", tea="I drink tea."))
    assert [each.id for each in asked(lambda _: PrefersTea()).messages] == ["tea"]
    assert [each.id for each in asked(missing).messages] == ["coffee"]
    assert "not reranked" in asked(missing).warnings[0]
