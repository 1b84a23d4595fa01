"""Multi-hop answers: the ready-made reader, the recipe, the GIT paper's claim, and `edgewise ask`."""
