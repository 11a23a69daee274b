"""One colour per meaning. Each reads on light and dark, and shape or dash repeats what colour says."""

PERSON = "#14939b"
SCORE = "#8471dd"
RAISES = "#e0802c"  # towards a high score, and the second of two groups
LOWERS = "#3d8bd4"
NEUTRAL = "#8795a0"  # references, the papers' values, saliency
GROUPS = (LOWERS, RAISES, "#999933", "#cc6677", "#44aa99", "#aa4499")
GROUP_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "star")
SEX_COLOURS = {"female": "#c45ba3", "male": "#8a9a2b", None: NEUTRAL}
SEX_SYMBOLS = {"female": "circle", "male": "triangle-up", None: "x"}
SEX_NAMES = {"female": "Women", "male": "Men", None: "Sex not given"}
SIZE_STYLES = (("#b0a2f2", "dot"), (SCORE, "dash"), ("#6a4fd8", "solid"), ("#a85bd8", "dashdot"))


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity})"
