// Never committed. Until its transaction ends, the uniqueness constraint holds up every other
// writer here, and a writer's death ends it. No document has the empty id.
CREATE (:Authclust {corpus: $corpus, id: ''})
