"""The other peers. Like Bm25Peer, each gives the numbers of every input's best texts."""

from benchmarks.common import bare_tokenizer


class TantivyPeer:
    """BM25 over the same words."""

    def __init__(self, texts, lang="ja"):
        import tantivy

        self._words = bare_tokenizer(lang)
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
        builder.add_integer_field("number", stored=True)
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        writer = index.writer(num_threads=1)
        for number, text in enumerate(texts):
            writer.add_document(tantivy.Document(words=" ".join(self._words(text)), number=number))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, inputs, top=1):
        from tantivy import Occur, Query

        found = []
        for text in inputs:
            terms = [
                (Occur.Should, Query.term_query(self._schema, "words", word, "freq")) for word in self._words(text)
            ]
            hits = self._searcher.search(Query.boolean_query(terms), top, count=False).hits
            found.append([self._searcher.doc(address)["number"][0] for _, address in hits])
        return found


class RapidFuzzPeer:
    """Edit distance over characters, by a scan."""

    def __init__(self, texts, lang="ja"):
        self._texts = texts

    def search(self, inputs):
        from rapidfuzz import fuzz, process

        return [[process.extractOne(text, self._texts, scorer=fuzz.ratio)[2]] for text in inputs]
