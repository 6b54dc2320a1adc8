package pages

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withAView = `
version: 1
connections:
  db: {sql: {url: "sqlite:${data}/items.db", setup: items.sql}}
tools:
  items:
    effect: read
    connection: db
    input: {above: {type: number, default: 0}, limit: integer, offset: integer}
    sql:
      query: >-
        with recursive n (i) as (select 1 union all select i + 1 from n where i < 6000)
        select i as id, '=A&' || i as name, i + 0.5 as price from n where price > cast(:above as real) limit :limit offset :offset
views:
  items:
    title: Items
    roles: [controller]
    call: items
    filters: [above]
    columns:
      - {title: Name, value: "${row.name}", link: "/runs?search=${row.name}"}
      - {title: Price, value: "${row.price}"}
    actions:
      - {title: Order it, if: row.id != 2, workflow: order, with: {name: "${row.name}", price: "${row.price}"}}
`

func officeWithAView(t *testing.T) *office {
	o := newOfficeWith(t, map[string]string{
		"bridle.yaml": withAView, "items.sql": "create table nothing_yet (id integer)",
		"workflows/order.yaml": "{name: order, input: {name: string, price: number}, steps: [{id: over, finish: 1}]}",
	})
	o.signIn(password, "")
	return o
}

func TestAViewShowsFiltersAndPagesItsRows(t *testing.T) {
	o := officeWithAView(t)
	page := o.get("/views/items")
	assert.Contains(t, page, `<a href="/runs?search=%3DA%261">=A&amp;1</a>`)
	assert.Equal(t, perPage-1, strings.Count(page, "Order it"))
	assert.Contains(t, o.get("/views/items?offset=50"), "=A&amp;51<")
	assert.Equal(t, 1, strings.Count(o.get("/views/items?f.above=5.999,75"), "Order it"))
	assert.Contains(t, o.visit(http.MethodGet, "/views/items?f.above=5.999", nil).Body.String(), "can be read in two ways")

	action := regexp.MustCompile(`href="(/start/order[^"]*)"`).FindStringSubmatch(page)
	require.NotNil(t, action)
	assert.Contains(t, o.get(html.UnescapeString(action[1])), `name="f.price" value="1.5"`)

	o.add("ben", "sales")
	o.signInAs("ben", password, "")
	assert.NotContains(t, o.get("/"), "/views/items")
	assert.Equal(t, http.StatusNotFound, o.visit(http.MethodGet, "/views/items?csv", nil).Code)
}

func TestAViewsCSVHasAllRowsAndNoFormula(t *testing.T) {
	o := officeWithAView(t)
	rows := strings.Split(o.visit(http.MethodGet, "/views/items?csv&f.above=2", nil, "Accept-Language", "de").Body.String(), "\n")
	assert.Equal(t, []string{"\ufeffName;Price", "'=A&2;2,5"}, rows[:2])
	assert.Len(t, rows, 1+5999+1)
}
