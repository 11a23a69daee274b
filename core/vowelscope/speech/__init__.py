"""Utterances, voices, words, vowels and voice measures."""
