"""Knowledge graphs: indexed triples, embeddings, link predictors and ranking measures."""
