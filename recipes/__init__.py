"""The shipped recipes of `edgewise train`. This file makes them a package, so that they install with the code."""
