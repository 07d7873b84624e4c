"""Format placeholders, which a substitute must carry over unchanged."""

import re

PLACEHOLDER = re.compile(
    r"""%(?:\(\w+\)|\d+\$)[-+#0]*\d*(?:\.\d+)?l{0,2}[a-zA-Z@]    # %(name)s, %1$s
      | (?<!\d)%[-+#0]*\d*(?:\.\d+)?l{0,2}[sdifuxXrcgeo@]         # %s, %.2f, but not 50%off
      | (?<!\d)%\d(?!\d)                                          # %1
      | [$%]?\{\{?\ ?[\w.:!,<>#+-]*\ ?\}\}?                       # {}, {0}, {name}, {{ name }}, ${name}
      | \[X\d+X\]                                                 # Weblate's masks
    """,
    re.VERBOSE,
)


def placeholders(text: str) -> list[str]:
    return sorted(PLACEHOLDER.findall(text)) if "%" in text or "{" in text or "[X" in text else []
