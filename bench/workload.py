"""The benchmarks' input: the shop of testdata/ many times over, in namespaces of 100 objects."""

from pathlib import Path

TOP = Path(__file__).resolve().parents[1]


def shops(count: int, prefix: str = "shop", version: str = "1.4.2") -> str:
    namespace, *app = (TOP / "testdata" / "shop" / "shop.yaml").read_text().split("---\n")
    documents: list[str] = []
    for number in range(count):
        shop, place = divmod(number, 100)
        template = namespace if place == 0 else app[(place - 1) % len(app)]
        text = template.replace(": shop", f": {prefix}-{shop}").replace("1.4.2", version)
        documents.append(text.replace("storefront", f"storefront-{(place - 1) // len(app)}"))
    return "---\n".join(documents)
