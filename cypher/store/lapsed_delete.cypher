MATCH (v:Authclust:LapsedVerdict {corpus: $corpus}) WHERE elementId(v) = $element DETACH DELETE v
