"""The vocabulary in which sObjects are declared. One declaration drives validation, describe and SOQL."""
