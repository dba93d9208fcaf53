"""What a live chart shows at every slider position: a sentence, a few figures and charts."""
