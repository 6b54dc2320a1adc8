package activities

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const notText = "%PDF-1.7\n\xe2\xe3\xcf\xd3\x00\xff"

func (d desk) file(name, content string) value.Object {
	d.t.Helper()
	file, failure := d.files.Keep(d.t.Context(), name, []byte(content))
	require.Nil(d.t, failure)
	return file.Value()
}

// opened returns the name and the content of a file that a tool gave.
func (d desk) opened(handle any) (name, content string) {
	d.t.Helper()
	file, isFile := value.AsFile(handle)
	require.True(d.t, isFile, handle)
	data, failure := d.files.Open(d.t.Context(), file)
	require.Nil(d.t, failure)
	return file.Name, string(data)
}

func (d desk) result(name string, args value.Object) any {
	d.t.Helper()
	result, failure := d.try(name, value.JSON(args))
	require.Nil(d.t, failure)
	return result
}

func TestBodiesArriveAsTheyWereGiven(t *testing.T) {
	arrived := make(chan *http.Request, 1)
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r = r.Clone(t.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
		arrived <- r
	})+`}}}
tools:
  text: &put {effect: write, idempotent: true, connection: api, input: {x: {}}, http: {method: PUT, path: /, text: "FN:${args.x}", headers: {Content-Type: text/vcard}}}
  latin: {<<: *put, http: {method: PUT, path: /, text: "${args.x}", encoding: iso-8859-1}}
  file: {<<: *put, http: {method: PUT, path: /, file: "${args.x}"}}
  parts: {<<: *put, http: {method: POST, path: /, multipart: {files: "${args.x}", note: hello, meta: {a: 1}, none: null}}}
  nested: {<<: *put, http: {method: POST, path: /, nesting: brackets, form: {order: "${args.x}", "tags[]": [a, b]}}}
  flat: {<<: *put, http: {method: POST, path: /, nesting: json, form: {order: "${args.x}"}, query: {$filter: "a eq 'b+c'"}, headers: {X-None: "${null}"}}}`)
	send := func(tool string, x any) *http.Request {
		d.result(tool, value.Object{"x": x})
		return <-arrived
	}
	sent := func(r *http.Request) string {
		body, _ := io.ReadAll(r.Body)
		return r.Header.Get("Content-Type") + " " + string(body)
	}

	assert.Equal(t, "text/vcard FN:Jörg \"J\"\r\n", sent(send("text", "Jörg \"J\"\r\n")))
	assert.Equal(t, "text/plain; charset=iso-8859-1 J\xf6rg", sent(send("latin", "Jörg")))
	d.refuses("latin", with("x", "Łódź"), wire.Invalid, "has no 'Ł'")
	assert.Equal(t, "application/pdf "+notText, sent(send("file", d.file("a.pdf", notText))))
	d.refuses("file", with("x", "a.pdf"), wire.Invalid, "is not a file")

	files := []any{d.file(`Müller "1".pdf`, notText), d.file("b", "")}
	r := send("parts", files)
	require.NoError(t, r.ParseMultipartForm(1<<20))
	assert.Equal(t, map[string][]string{"note": {"hello"}, "meta": {`{"a":1}`}}, r.MultipartForm.Value)
	require.Len(t, r.MultipartForm.File["files"], 2)
	first := r.MultipartForm.File["files"][0]
	assert.Equal(t, "Müller %221%22.pdf application/pdf 15", fmt.Sprint(first.Filename, " ", first.Header.Get("Content-Type"), " ", first.Size))
	once, again := sent(send("parts", files)), sent(send("parts", files))
	assert.Equal(t, once, again, "a repeat has the same bytes")

	order := value.Object{"lines": []any{value.Object{"price": 5}}, "a][admin": true, "note": nil}
	r = send("nested", order)
	require.NoError(t, r.ParseForm())
	assert.EqualValues(t, map[string][]string{"order[lines][0][price]": {"5"}, "order[a%5D%5Badmin]": {"true"}, "tags[]": {"a", "b"}}, r.PostForm)
	r = send("flat", order)
	assert.Equal(t, value.JSON(order), r.PostFormValue("order"))
	assert.Equal(t, "$filter=a%20eq%20%27b%2Bc%27", r.URL.RawQuery)
	assert.NotContains(t, r.Header, "X-None")
}

func TestARepliesBytesAreNeverTakenForText(t *testing.T) {
	type reply struct{ mediaType, body string }
	replies := map[string]reply{
		"a.pdf": {"application/pdf", notText}, "latin": {"application/json", "\"M\xfcller\""}, "bom": {"application/json", "\xef\xbb\xbf[1]"},
		"wide": {"application/json", "\xff\xfe[\x001\x00]\x00"}, "digits": {"text/plain", "4711"}, "empty": {"text/plain", ""}, "klingon": {"text/plain; charset=piqad", "a"},
	}
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		found, ok := replies[r.URL.Path[1:]]
		w.Header().Set("Content-Type", found.mediaType)
		if r.URL.Path == "/latin" {
			w.Header().Set("Content-Disposition", `attachment; filename*=UTF-8''..%2F%C3%9Cbersicht.json`)
		}
		if !ok {
			http.Error(w, "nicht f\xfcr Sie", http.StatusNotFound)
		}
		fmt.Fprint(w, found.body)
	})+`}}}
tools:
  any: &get {effect: read, connection: api, input: {x: string}, http: {method: GET, path: "/${args.x}"}}
  file: {<<: *get, returns: file}
  text: {<<: *get, returns: string}
  latin: {<<: *get, http: {method: GET, path: "/${args.x}", encoding: windows-1252}}`)

	name, content := d.opened(d.result("file", value.Object{"x": "a.pdf"}))
	assert.Equal(t, "a.pdf "+notText, name+" "+content)
	name, _ = d.opened(d.result("file", value.Object{"x": "latin"}))
	assert.Equal(t, "Übersicht.json", name)
	d.refuses("file", with("x", "gone"), wire.NotFound, "nicht f")

	d.leavesOpen("any", with("x", "a.pdf"), wire.Invalid, "(application/pdf) is not text")
	d.leavesOpen("any", with("x", "latin"), wire.Invalid, "line 1 is not text in UTF-8")
	d.leavesOpen("any", with("x", "klingon"), wire.Invalid, `no encoding "piqad"`)
	assert.Equal(t, `"Müller"`, d.gives("latin", with("x", "latin")))
	assert.Equal(t, "[1]", d.gives("any", with("x", "bom")))
	assert.Equal(t, "[1]", d.gives("any", with("x", "wide")))
	assert.Equal(t, `"4711"`, d.gives("text", with("x", "digits")))
	assert.Equal(t, `""`, d.gives("text", with("x", "empty")))
}

func TestACompressedReplyIsUnpackedWithinTheLimit(t *testing.T) {
	packers := map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { packer, _ := zstd.NewWriter(w); return packer },
		"lzma":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
	}
	d := newDesk(t, `
connections: {api: {http: {headers: {Accept-Encoding: "*"}, base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		name, isHuge := strings.CutSuffix(r.URL.Path[1:], "-huge")
		w.Header().Set("Content-Encoding", name)
		packer := packers[name](w)
		defer packer.Close()
		fmt.Fprint(packer, "[1]")
		if isHuge {
			fmt.Fprint(packer, strings.Repeat(" ", 33<<20))
		}
	})+`}}}
tools: {get: {effect: read, connection: api, input: {x: string}, http: {method: GET, path: "/${args.x}"}}}`)

	for _, name := range []string{"gzip", "deflate", "br", "zstd"} {
		assert.Equal(t, "[1]", d.gives("get", with("x", name)), name)
	}
	d.leavesOpen("get", with("x", "zstd-huge"), wire.Limit, "over 32 MB")
	d.leavesOpen("get", with("x", "lzma"), wire.Invalid, `compression "lzma"`)
}

func TestAnEmptyLastPageEndsAList(t *testing.T) {
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("page") == "":
			w.Header().Set("Link", "<HTTP://"+r.Host+r.URL.Path+"?page=2>; rel=next")
			fmt.Fprint(w, `{"users": [1]}`)
		case r.URL.Path == "/null":
			fmt.Fprint(w, `{"users": null}`)
		case r.URL.Path == "/misspelt":
			fmt.Fprint(w, `{"Users": [2]}`)
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	})+`}}}
tools: {list: {effect: read, connection: api, input: {x: string}, http: {method: GET, path: "/${args.x}", pages: response.body.users}}}`)

	assert.Equal(t, "[1]", d.gives("list", with("x", "null")))
	assert.Equal(t, "[1]", d.gives("list", with("x", "nothing")))
	_ = d.fails("list", with("x", "misspelt"), wire.Invalid, "page 2")
}
