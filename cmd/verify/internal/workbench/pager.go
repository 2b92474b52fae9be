package workbench

import "strconv"

// pageSize keeps a page light however many queries or revisions there are.
const pageSize = 50

// pager is one page of a long list.
type pager struct {
	Number, Pages int
	// Previous and Next are addresses, or empty at either end.
	Previous, Next string
}

// newPager takes the page's number as an address has it, and makes the others' addresses with link.
func newPager(asked string, length int, link func(number string) string) pager {
	number, _ := strconv.Atoi(asked)
	p := pager{Pages: max(1, (length+pageSize-1)/pageSize)}
	p.Number = min(max(number, 1), p.Pages)
	if p.Number > 1 {
		p.Previous = link(strconv.Itoa(p.Number - 1))
	}
	if p.Number < p.Pages {
		p.Next = link(strconv.Itoa(p.Number + 1))
	}
	return p
}

// pager pages the list with the given anchor, by the address's field of the given name.
func (r request) pager(field, anchor string, length int) pager {
	return newPager(r.FormValue(field), length, func(number string) string { return r.Link(r.View, field, number) + "#" + anchor })
}

// onPage returns the part of a list that is on the page.
func onPage[T any](p pager, list []T) []T {
	return list[min((p.Number-1)*pageSize, len(list)):min(p.Number*pageSize, len(list))]
}
