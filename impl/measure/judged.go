package measure

// judged is the share of the hits in the first k ranks that have a judgment, and 0 for no hits.
// Source: ir_measures' Judged.
func judged(_ Measure, r Ranking) float64 { return share(len(r.found), r.retrieved) }

// unjudged is the share of the first k ranks that hold an unjudged hit. A rank past the end of the
// list holds none. Source: trec_eval 10's m_unjudged.c.
func unjudged(m Measure, r Ranking) float64 { return share(r.retrieved-len(r.found), m.Cutoff) }
