package pdf

import (
	"bytes"
	"compress/zlib"
	"io"

	"github.com/klippa-app/go-pdfium/requests"
)

// XMLStreams returns every stream that holds XML. That finds a file which hangs on a page's annotation
// or on the catalog's /AF alone, and which PDFium does not list among the attachments.
func (d Document) XMLStreams() (found []Attachment, _ error) {
	// A copy is not encrypted, and lacks what an update has replaced.
	saved, err := d.instance.FPDF_SaveAsCopy(&requests.FPDF_SaveAsCopy{Document: d.ref, Flags: requests.SaveFlagRemoveSecurity})
	if err != nil {
		return nil, broken(err)
	}
	room := int64(maxInflated)
	for part := range bytes.SplitSeq(*saved.FileBytes, []byte("endstream")) {
		_, stream, _ := bytes.Cut(part, []byte("stream\r\n"))
		if content := xmlIn(stream, room); content != nil {
			found, room = append(found, Attachment{Content: content}), room-int64(len(content))
		}
	}
	return found, nil
}

// xmlIn inflates a stream only if it begins as XML does.
func xmlIn(stream []byte, limit int64) []byte {
	var content io.Reader = bytes.NewReader(stream)
	if inflated, err := zlib.NewReader(bytes.NewReader(stream)); err == nil {
		content = inflated
	}
	content = io.LimitReader(content, limit)
	start, _ := io.ReadAll(io.LimitReader(content, 16))
	if !bytes.HasPrefix(bytes.TrimLeft(start, "\uFEFF \t\r\n"), []byte("<")) {
		return nil
	}
	rest, _ := io.ReadAll(content) // XML that is cut off is noticed by whoever parses it.
	return append(start, rest...)
}
