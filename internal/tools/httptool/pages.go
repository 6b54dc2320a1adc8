package httptool

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

const defaultMaxPages = 100

// allPages gives the whole list or fails. A check must never take a part for all there is.
func (x *exchange) allPages(request *http.Request) (any, *wire.Failure) {
	name, pages := x.call.Tool.Name, x.call.Tool.HTTP.Pages
	all, most := []any{}, cmp.Or(pages.Max, defaultMaxPages)
	for page := 1; ; page++ {
		response := x.send(request)
		if page > 1 && response.Failure != nil && response.Failure.Kind == wire.NotFound {
			return nil, wire.Fail(wire.Invalid, "page_not_found", "page {page} of {tool} is not found; say under while which page is the last", page, name)
		} else if response.Failure != nil {
			return nil, response.Failure
		}
		if response.Status == http.StatusNoContent {
			return all, nil
		}
		env := x.env.With("response", response.Value())
		items, err := itemsOf(pages, env)
		all = append(all, items...)
		var next *url.URL
		if err == nil {
			env = env.With("items", items).With("page", value.Whole(page)).With("count", value.Whole(len(all)))
			next, err = x.nextPage(pages, env, request.URL, response, len(items))
		}

		switch {
		case err != nil:
			return nil, wire.Fail(wire.Invalid, "next_page_failed", "cannot go on from page {page} of {tool}: {cause}", page, name, err)
		case len(all) > value.MaxObjects:
			return nil, wire.Fail(wire.Limit, "too_many_results", "{tool} has over {limit} results; narrow the request", name, value.MaxObjects)
		case next == nil:
			return all, nil
		case page == most:
			return nil, wire.Fail(wire.Limit, "too_many_pages", "{tool} has over {limit} pages; narrow the request, or raise max", name, most)
		case x.rate.Wait(request.Context()) != nil:
			return nil, wire.Fail(wire.Timeout, "pages_too_slow", "the pages of {tool} do not fit its timeout at the connection's rate; raise the timeout", name)
		}
		request = request.Clone(request.Context())
		request.URL = next
		request.Body, _ = request.GetBody() // it is in memory
	}
}

func itemsOf(pages *plan.Pages, env expr.Env) ([]any, error) {
	found, err := pages.Items.Eval(env)
	items, isList := found.([]any)
	if err == nil && !isList && found != nil { // Servers in Go send an empty list as null.
		err = fmt.Errorf("%s is not a list", pages.Items.Quote())
	}
	return items, err
}

var nextLink = regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(?:"(?:[^"]*\s)?)?next(?:["\s;,]|$)`)

// nextPage returns nil after the last.
func (x *exchange) nextPage(pages *plan.Pages, env expr.Env, this *url.URL, response tools.Response, items int) (*url.URL, error) {
	if more, err := pages.While.Holds(env); !more || pages.While == "" && pages.Query != nil && items == 0 {
		return nil, err
	}
	if pages.Query != nil {
		next := new(*this)
		return next, x.setQuery(next, pages.Query, env)
	}

	link, err := expr.Render(pages.Link, env)
	for _, header := range response.Header.Values("Link") {
		if match := nextLink.FindStringSubmatch(header); match != nil && pages.Link == nil {
			link = match[1]
		}
	}
	if err != nil || link == nil || link == "" {
		return nil, err
	}
	next, err := this.Parse(value.Text(link))
	if err != nil || origin(next) != origin(this) {
		return nil, errors.New("its link does not lead to the connection's own host")
	}
	next.RawQuery = strings.ReplaceAll(next.RawQuery, " ", "%20") // OData leaves blanks in it
	return next, nil
}
