package rank

// Rubric tells an assessor, or a model, how to grade.
type Rubric struct {
	Instructions string
	// Meanings describes each grade, as in 2: "answers most of the question".
	Meanings map[float64]string
}
