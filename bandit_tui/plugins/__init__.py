"""Users' agents and environments: loading them, guarding them, and keeping them apart."""
