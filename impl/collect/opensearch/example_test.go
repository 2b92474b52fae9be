package opensearch_test

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/collect/opensearch"
)

func ExampleParseTemplate() {
	_, err := opensearch.ParseTemplate([]byte(`{"query": {"match": {"title": "{{query}}"}}}`), 100)
	fmt.Println(err)
	_, err = opensearch.ParseTemplate([]byte(`{"query": {"query_string": {"query": "{{query}}"}}}`), 100)
	fmt.Println(err)
	// Output:
	// <nil>
	// the template has {{query}} at /query/query_string/query, where OpenSearch may read a query as syntax
	// Put it in a match, multi_match or term query, or in a script's params
}
