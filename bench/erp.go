package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
)

// records are what an invoice's run reads before it writes.
var records = []string{"suppliers", "orders", "receipts", "postings"}

// An erp answers at once, and counts. Every set-up makes the same requests of it.
type erp struct {
	*httptest.Server
	reads, posts atomic.Int64
}

func newERP() *erp {
	e := &erp{}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			e.posts.Add(1)
		} else {
			e.reads.Add(1)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"total": 119.00, "posted": false}`)
	}))
	e.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = atOnce
	return e
}

func (e *erp) read(ctx context.Context, record, number string) (string, error) {
	return exchange(ctx, e.Client(), http.MethodGet, e.URL+"/"+record+"/"+number, "", "")
}

func (e *erp) post(ctx context.Context, number string) (string, error) {
	return exchange(ctx, e.Client(), http.MethodPost, e.URL+"/postings", "", fmt.Sprintf(`{"number": %q, "amount": 119.00}`, number))
}

func exchange(ctx context.Context, client *http.Client, method, url, token, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 {
		return "", fmt.Errorf("%s %s: %s: %s", method, url, response.Status, reply)
	}
	return string(reply), err
}
