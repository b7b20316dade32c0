RETURN COLLECT { MATCH (o:Authclust:Options {corpus: $corpus}) RETURN o.options }[0] AS options,
       coalesce(COLLECT { MATCH (r:Authclust:Revision {corpus: $corpus}) RETURN max(r.number) }[0], 0)
         AS revision
