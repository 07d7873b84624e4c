"""A Hugging Face model as an engine. After `pip install transformers torch sentencepiece`:

iikae translate --engine python:examples/hugging_face.py:translate --no-pre-edit --to de "Where is the station?"
"""

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL, PREFIX = "google-t5/t5-small", "translate English to German: "
tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL)


def translate(sentences):
    batch = tokenizer([PREFIX + sentence for sentence in sentences], return_tensors="pt", padding=True)
    outputs = model.generate(**batch, max_new_tokens=3 * batch["input_ids"].shape[1])
    return tokenizer.batch_decode(outputs, skip_special_tokens=True)
