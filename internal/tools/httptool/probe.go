package httptool

import (
	"context"
	"fmt"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// Probe implements connect.Connection. It signs in, and gets the base_url itself.
func (c *Connection) Probe(ctx context.Context) (string, *wire.Failure) {
	x := &exchange{Connection: c}
	return x.secrets.HideText(x.probe(ctx))
}

func (x *exchange) probe(ctx context.Context) (string, *wire.Failure) {
	owner, header := "connection "+x.name, http.Header{"Accept": {"application/json"}}
	base, failure := x.begin(ctx, header)
	if failure != nil {
		return "", failure
	}
	response, err := x.reader.Do((&http.Request{Method: http.MethodGet, URL: base, Header: header}).WithContext(ctx))
	if err != nil {
		return "", tools.NoAnswer(err, owner)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status >= http.StatusBadGateway:
		return "", tools.Refusal(response, owner, "")
	case status/100 == 2:
		return "Its base_url answers.", nil
	default: // Many APIs have nothing at their root.
		return fmt.Sprintf("Its base_url answers with %d, which says little; `starter call` tries a read.", status), nil
	}
}
