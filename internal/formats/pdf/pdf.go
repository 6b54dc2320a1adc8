// Package pdf reads PDF files with PDFium, which runs as WebAssembly and sees no file system.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	atOnce = 2
	// memoryPages of 64 KB make 256 MB, which bounds what a small file can inflate to.
	memoryPages    = 4096
	maxAttachments = 1000
	// maxInflated bounds all attachments together, and all streams of XML.
	maxInflated = 50 << 20
	maxPageText = 100_000
	// imageSide is in pixels; it makes A4 about 140 dpi.
	imageSide = 1600
)

// pool starts at the first PDF. Compiling takes seconds, so the result is kept in the user's cache.
var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(memoryPages).WithCloseOnContextDone(true)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "bridle")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{MaxTotal: atOnce, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard})
})

// Is reports whether the content begins as a PDF does. A mail program may have put something before that.
func Is(content []byte) bool {
	before, _, found := bytes.Cut(content[:min(len(content), 1024)], []byte("%PDF-"))
	return found && !bytes.Contains(before, []byte("<"))
}

// Document is an open PDF.
type Document struct {
	Pages int

	instance pdfium.Pdfium
	ref      references.FPDF_DOCUMENT
}

// With opens a PDF for the length of use, in an instance that no other file has touched.
func With(ctx context.Context, content []byte, use func(Document) error) error {
	instances, err := pool()
	if err != nil {
		return fmt.Errorf("start PDFium: %w", err)
	}
	instance, err := instances.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("start PDFium: %w", err)
	}
	callOffKill := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	d, err := open(instance, content)
	if err == nil {
		err = use(d)
	}
	if !callOffKill() {
		return fmt.Errorf("the PDF took too long to read: %w", ctx.Err())
	}
	_ = instance.Close() // The instance is not used again.
	return err
}

func open(instance pdfium.Pdfium, content []byte) (Document, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &content})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return Document{}, errors.New("the PDF is encrypted; ask for one without a password")
	} else if err != nil {
		return Document{}, broken(err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Document{}, broken(err)
	}
	return Document{count.PageCount, instance, opened.Document}, nil
}

func broken(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n") // A stack trace may follow the first line.
	return fmt.Errorf("the PDF is broken or cut off, or unpacks to over %d MB (%s); ask for the file again", memoryPages>>4, cause)
}

// Attachment is a file inside a PDF.
type Attachment struct {
	Name    string
	Content []byte
}

// Attachments returns the embedded files. It takes them out one by one, to stop at the limit.
func (d Document) Attachments() (all []Attachment, _ error) {
	count, err := d.instance.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: d.ref})
	if err != nil {
		return nil, broken(err)
	}
	size := 0
	for index := range count.AttachmentCount {
		a, err := d.attachment(index)
		size += len(a.Content)
		switch {
		case err != nil:
			return nil, broken(err)
		case size > maxInflated || index == maxAttachments:
			return nil, fmt.Errorf("the PDF has over %d attachments, or they unpack to over %d MB; ask for the file without them", maxAttachments, maxInflated>>20)
		}
		all = append(all, Attachment{a.Name, bytes.Clone(a.Content)})
	}
	return all, nil
}

// attachment returns contents that may lie in PDFium's memory.
func (d Document) attachment(index int) (Attachment, error) {
	found, err := d.instance.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: d.ref, Index: index})
	if err != nil {
		return Attachment{}, err
	}
	name, err := d.instance.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: found.Attachment})
	if err != nil {
		return Attachment{}, err
	}
	file, err := d.instance.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: found.Attachment})
	if err != nil {
		return Attachment{}, err
	}
	return Attachment{name.Name, file.Contents}, nil
}

func (d Document) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: index}}
}

// Text returns the text of a page, counted from 0.
func (d Document) Text(page int) (string, error) {
	found, err := d.instance.GetPageText(&requests.GetPageText{Page: d.page(page)})
	if err != nil {
		return "", broken(err)
	}
	if len(found.Text) > maxPageText {
		return "", fmt.Errorf("page %d of the PDF has over %d characters; ask for the file again", page+1, maxPageText)
	}
	return strings.ReplaceAll(found.Text, "\r\n", "\n"), nil
}

// Image returns a page as a JPEG.
func (d Document) Image(page int) ([]byte, error) {
	rendered, err := d.instance.RenderPageInPixels(&requests.RenderPageInPixels{Page: d.page(page), Width: imageSide, Height: imageSide})
	if err != nil {
		return nil, broken(err)
	}
	defer rendered.Cleanup()
	var image bytes.Buffer
	err = jpeg.Encode(&image, rendered.Result.RenderedImage, nil)
	return image.Bytes(), err
}
