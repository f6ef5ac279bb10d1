"""`trf`: one fine-tuned transformer that the topic tagger and the MI coder listen to."""
