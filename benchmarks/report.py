"""The figures as a Markdown table and a plot."""

# Each row: what, beside what, the keys of both figures, and whether the ratio is a speed-up or a cost.
_ROWS = [
    ("Batch `rewrite`, `safe`", "bm25s", "safe rewrite", "bm25s", "faster"),
    ("Batch `rewrite`, `paper`", "bm25s", "paper rewrite", "bm25s", "faster"),
    ("Batch `rewrite`, `safe`", "the tokenizer alone", "safe rewrite", "tokenizer", "cost"),
    ("Batch `rewrite`, `safe`", "tantivy", "safe rewrite", "tantivy", "faster"),
    ("Batch `rewrite`, `safe`", "RapidFuzz", "safe rewrite", "RapidFuzz", "faster"),
    ("The same with `--no-slots`", "bm25s", "safe rewrite, no slots", "bm25s", "faster"),
    ("One `retrieve` call", "one bm25s query", "safe calls", "bm25s calls", "faster"),
    ("`tidy`, on spoken inputs", "the tokenizer alone", "tidy", "tokenizer", "cost"),
    ("`translate`, instant engine", "batch `rewrite`", "translate", "safe rewrite", "cost"),
    ("Open search, top 5", "bm25s", "open top 5", "bm25s top 5", "faster"),
    ("`iikae rewrite`, all cores", "one core", "CLI all cores", "CLI one core", "faster"),
    ("`iikae retrieve` from cold, `safe`", "a bare script", "safe start", "bare start", "cost"),
    ("`iikae index`", "analysis, then bm25s", "index", "bm25s index", "faster"),
    ("`iikae index`, peak memory", "analysis, then bm25s", "index memory", "bm25s index memory", "cost"),
]
_LINES = {
    "RapidFuzz": "RapidFuzz",
    "tantivy": "tantivy",
    "bm25s": "bm25s",
    "open top 5": "iikae open search, top 5",
    "paper rewrite": "iikae paper",
    "safe rewrite": "iikae safe",
    "tokenizer": "the tokenizer alone",
}


def speed_table(figures):
    """`figures` maps each corpus size to its figures by key."""
    rows = []
    for what, beside, ours, theirs, kind in _ROWS:
        pairs = [(each[ours], each[theirs]) for each in figures.values() if theirs in each]
        cells = [
            f"{_amount(own, ours)}, "
            + (f"{other / own:.{1 if other > own else 2}f}x" if kind == "faster" else f"{own / other:.1f}x the cost")
            for own, other in pairs
        ]
        if cells:
            rows.append((what, beside, *cells))
    return markdown(("What", "Beside", *(f"{size:,} sentences" for size in figures)), rows)


def quality_table(counts):
    rows = [
        (name, f"{right:,}", f"{wrong:,}", f"{right / max(right + wrong, 1):.1%}")
        for name, (right, wrong) in counts.items()
    ]
    return markdown(("Top hit of", "Keeps the meaning", "Changes it", "Share kept"), rows)


def plot(figures, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    sizes = list(figures)
    for key, label in _LINES.items():
        if key in figures[sizes[0]]:
            style = "o-" if label.startswith("iikae") else ".--"
            axes.loglog(sizes, [figures[size][key] * 1e6 for size in sizes], style, label=label)
    axes.set(xlabel="Sentences in the corpus", ylabel="µs for each input, on one core")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


def _amount(value, key):
    if key.endswith("memory"):
        return f"{value / 1e6:,.0f} MB"
    return f"{value * 1e6:,.0f} µs" if value < 0.02 else f"{value:.2f} s"


def markdown(headers, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (headers, ["---"] * len(headers), *rows))
