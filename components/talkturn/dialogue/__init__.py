"""Sentences, utterances, replies and assertion: read once, for every capability."""
