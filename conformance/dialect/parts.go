package dialect

// TermWeight is what multiplies a term's IDF, for a frequency and a length norm.
func (d Dialect) TermWeight(tf, norm float64) float64 {
	s := scorer{Dialect: d, k: d.K(), absent: d.absentPart()}
	return s.tfPart(tf, norm)
}

// TermIDF is the IDF of a term in df of n documents. The corpus gives only a floor's mean IDF.
func (d Dialect) TermIDF(c *Corpus, n, df int) float64 {
	s := scorer{Dialect: d, corpus: c, n: n}
	idf, _ := s.idf(df)
	return idf
}
