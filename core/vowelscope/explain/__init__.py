"""Why the networks gave what they gave: saliency, attributions and what-ifs."""
