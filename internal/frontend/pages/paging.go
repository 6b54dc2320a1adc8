package pages

import "strconv"

const perPage = 50

// paging has the addresses of the pages around one, if there are any.
type paging struct{ Previous, Next string }

func (v *visit) offset() int {
	offset, _ := strconv.Atoi(v.Query("offset"))
	return max(offset, 0)
}

func (v *visit) paging(more bool) (p paging) {
	at := func(offset int) string {
		query := v.r.URL.Query()
		query.Set("offset", strconv.Itoa(max(offset, 0)))
		return "?" + query.Encode()
	}
	if v.offset() > 0 {
		p.Previous = at(v.offset() - perPage)
	}
	if more {
		p.Next = at(v.offset() + perPage)
	}
	return p
}
