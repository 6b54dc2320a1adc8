package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/formats/xmlfile"
	"github.com/bridle/bridle/internal/language/value"
)

const maxUnzipped = 500 << 20

var (
	// Sheets and their texts are streamed. The other parts are read whole.
	streamed  = xmlfile.Limits{Elements: math.MaxInt, Children: maxCells}
	readWhole = xmlfile.Limits{Elements: 2_000_000, Children: 200_000}
)

// A workbook is an xlsx file. It is not read with excelize, which holds a whole sheet in memory to tell a number from a text.
type workbook struct {
	parts   map[string]*zip.File // by partName
	sheets  []namedPart
	texts   []string
	formats *numberFormats
}

type namedPart struct{ name, part string }

func partName(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

func sheets(content []byte, wanted string) (grids []grid, _ error) {
	w, err := openWorkbook(content)
	if errors.Is(err, value.ErrTooLarge) {
		return nil, Fault("workbook_too_large", "it is {cause}; split it", err)
	} else if err != nil {
		return nil, Fault("broken_workbook", "it is not a workbook that can be read ({cause}); save it as xlsx again", err)
	}
	var names []string
	for _, sheet := range w.sheets {
		names = append(names, sheet.name)
		if wanted == "" || strings.EqualFold(sheet.name, wanted) {
			grids = append(grids, grid{sheet.name, w.records(sheet)})
		}
	}
	if len(grids) == 0 && wanted != "" {
		return nil, Fault("unknown_sheet", "it has no sheet {sheet:q}; it has {choices}", wanted, value.Choices(names))
	}
	for _, g := range grids {
		if err := g.faultAtTop(); err != nil {
			return nil, err
		}
	}
	return grids, nil
}

func openWorkbook(content []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No path is ever written to.
		return nil, err
	}
	w, unzipped := &workbook{parts: map[string]*zip.File{}}, uint64(0)
	for _, file := range archive.File {
		w.parts[partName(file.Name)] = file
		unzipped += min(file.UncompressedSize64, maxUnzipped+1) // The reader holds each part to its declared size.
	}
	if unzipped > maxUnzipped {
		return nil, fmt.Errorf("%w: it unpacks to over %d MB", value.ErrTooLarge, maxUnzipped>>20)
	}
	return w, w.readIndex()
}

// readIndex finds the sheets, and reads what they share.
func (w *workbook) readIndex() error {
	var index struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			Link string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	top, err := w.linksOf("")
	if err != nil {
		return err
	}
	main := top.ofType("officeDocument")
	links, err := w.linksOf(main)
	if err := cmp.Or(err, w.decode(main, &index)); err != nil {
		return err
	}
	const maxSheets = 1000
	if len(index.Sheets) > maxSheets {
		return fmt.Errorf("%w: it has over %d sheets", value.ErrTooLarge, maxSheets)
	}
	for _, sheet := range index.Sheets {
		if i := slices.IndexFunc(links, func(l link) bool { return l.ID == sheet.Link }); i >= 0 {
			w.sheets = append(w.sheets, namedPart{sheet.Name, links[i].Target})
		}
	}
	var styles styleSheet
	if part := links.ofType("styles"); w.parts[part] != nil {
		err = w.decode(part, &styles)
	}
	w.formats = newNumberFormats(styles, index.Properties.Date1904)
	if part := cmp.Or(links.ofType("sharedStrings"), "xl/sharedstrings.xml"); err == nil && w.parts[part] != nil {
		err = w.read(part, streamed, w.readTexts)
	}
	return err
}

// A link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

type links []link

func (all links) ofType(name string) (part string) {
	if i := slices.IndexFunc(all, func(l link) bool { return path.Base(l.Type) == name }); i >= 0 {
		return all[i].Target
	}
	return ""
}

func (w *workbook) linksOf(part string) (links, error) {
	var file struct {
		Links links `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := w.decode(folder+"_rels/"+name+".rels", &file)
	for i, l := range file.Links {
		target, isAbsolute := strings.CutPrefix(partName(l.Target), "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		file.Links[i].Target = target
	}
	return file.Links, err
}

func (w *workbook) decode(part string, into any) error {
	return w.read(part, readWhole, func(r *xmlfile.Reader) error { return r.Decode(into) })
}

func (w *workbook) read(part string, limits xmlfile.Limits, use func(*xmlfile.Reader) error) error {
	file := w.parts[part]
	if file == nil {
		return fmt.Errorf("it lacks its part %s", part)
	}
	source, err := file.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := use(xmlfile.NewReader(source, limits, nil)); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
