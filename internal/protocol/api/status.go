package api

import (
	"cmp"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/wire"
)

var statuses = map[wire.Kind]int{
	wire.Invalid:  http.StatusBadRequest,
	wire.NotFound: http.StatusNotFound,
	wire.Conflict: http.StatusConflict,
	wire.Denied:   http.StatusForbidden,
	wire.Limit:    http.StatusRequestEntityTooLarge,
}

// HTTPStatus is how Bridle's own server answers with a failure.
func HTTPStatus(failure *wire.Failure) int {
	return cmp.Or(statuses[failure.Kind], http.StatusBadGateway)
}
