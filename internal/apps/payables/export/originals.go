package export

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/bridle/bridle/activities"
)

// DATEV takes files of up to 20 MB. An archive stays under the limits of a run's files, so that Bridle could open it too.
const (
	maxOriginal       = 20 << 20
	maxArchive        = 45 << 20
	maxFilesInArchive = 999
)

// guid links a booking to its original. It is missing if the batch has none for it.
// It differs from batch to batch, so that DATEV never gets one twice.
func (b Batch) guid(p Posted) string {
	if p.File.SHA256 == "" || p.File.Size > maxOriginal {
		return ""
	}
	return strings.ToUpper(uuid.NewSHA1(uuid.NameSpaceOID, []byte(b.fileName()+"/"+p.File.SHA256)).String())
}

// Archive is a ZIP file of originals, with the document.xml by which DATEV links them to the bookings.
type Archive struct {
	Name     string
	batch    Batch
	invoices []Posted
}

// Archives has each original once.
func (b Batch) Archives() (archives []Archive) {
	size, packed := 0, map[string]bool{"": true}
	for _, p := range b.Invoices {
		if packed[b.guid(p)] {
			continue
		}
		packed[b.guid(p)] = true
		if len(archives) == 0 || size+p.File.Size > maxArchive || len(archives[len(archives)-1].invoices) == maxFilesInArchive {
			archives, size = append(archives, Archive{Name: fmt.Sprintf("%s-originals-%d.zip", b.fileName(), len(archives)+1), batch: b}), 0
		}
		last := &archives[len(archives)-1]
		last.invoices, size = append(last.invoices, p), size+p.File.Size
	}
	return archives
}

type documentIndex struct {
	XMLName   xml.Name   `xml:"http://xml.datev.de/bedi/tps/document/v06.0 archive"`
	XSI       string     `xml:"xmlns:xsi,attr"`
	Schema    string     `xml:"xsi:schemaLocation,attr"`
	Version   string     `xml:"version,attr"`
	System    string     `xml:"generatingSystem,attr"`
	Date      string     `xml:"header>date"`
	Documents []document `xml:"content>document"`
}

type document struct {
	GUID      string    `xml:"guid,attr"`
	Process   int       `xml:"processID,attr"`
	Type      int       `xml:"type,attr"`
	Extension extension `xml:"extension"`
}

type extension struct {
	Type string `xml:"xsi:type,attr"`
	Name string `xml:"name,attr"`
}

const (
	onlyToBeFiled   = 2 // With 1, DATEV would offer it for booking a second time.
	incomingInvoice = 1
)

// Pack names each original by its entry.
func (a Archive) Pack(read func(activities.File) ([]byte, error)) ([]byte, error) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	add := func(name string, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.batch.Created})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	index := documentIndex{
		XSI: "http://www.w3.org/2001/XMLSchema-instance", Schema: "http://xml.datev.de/bedi/tps/document/v06.0 Document_v060.xsd",
		Version: "6.0", System: "Bridle", Date: a.batch.Created.Format("2006-01-02T15:04:05"),
	}
	for _, p := range a.invoices {
		original, err := read(p.File)
		if err != nil {
			return nil, fmt.Errorf("the original of invoice %s cannot be read, so export without originals: %w", p.Stated.Number, err)
		}
		name := fmt.Sprintf("%d_%.40s.%s", p.Entry, notInFileNames.ReplaceAllString(string(p.Stated.Number), "_"), endingOf(original))
		if err := add(name, original); err != nil {
			return nil, err
		}
		index.Documents = append(index.Documents, document{a.batch.guid(p), onlyToBeFiled, incomingInvoice, extension{"File", name}})
	}
	text, err := xml.MarshalIndent(index, "", "  ")
	err = errors.Join(err, add("document.xml", append([]byte(xml.Header), text...)), archive.Close())
	return content.Bytes(), err
}

// endingOf goes by the content, since a supplier can call a file anything.
func endingOf(original []byte) string {
	start := original[:min(len(original), 1024)]
	switch kind := http.DetectContentType(start); {
	case kind == "image/jpeg":
		return "jpg"
	case kind == "image/png":
		return "png"
	case bytes.HasPrefix(start, []byte("II*\x00")), bytes.HasPrefix(start, []byte("MM\x00*")):
		return "tif"
	case bytes.Contains(start, []byte("%PDF-")):
		return "pdf"
	case bytes.Contains(start, []byte("<")):
		return "xml"
	default:
		return "txt"
	}
}
