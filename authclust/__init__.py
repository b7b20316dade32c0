"""Find which texts share an author, and keep the evidence in Neo4j."""
