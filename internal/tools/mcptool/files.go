package mcptool

import (
	"context"
	"mime"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An attachment is a block of a result that can be a file.
type attachment struct {
	uri, mediaType string
	data           []byte
}

// attachmentOf takes a resource that is text only if files are wanted.
func attachmentOf(content mcp.Content, filesWanted bool) (attachment, bool) {
	switch content := content.(type) {
	case *mcp.ImageContent:
		return attachment{"", content.MIMEType, content.Data}, true
	case *mcp.AudioContent:
		return attachment{"", content.MIMEType, content.Data}, true
	case *mcp.EmbeddedResource:
		if r := content.Resource; r != nil && r.Blob != nil {
			return attachment{r.URI, r.MIMEType, r.Blob}, true
		} else if r != nil && filesWanted {
			return attachment{r.URI, r.MIMEType, []byte(r.Text)}, true
		}
	}
	return attachment{}, false
}

func wantsFiles(tool *plan.Tool) bool { return tool.Returns.IsFile() || tool.Returns.Items().IsFile() }

// givesFiles reports whether the result's files are kept: if the tool asks for them, or has no other form for them.
func givesFiles(result *mcp.CallToolResult, tool *plan.Tool) bool {
	isBinary := func(content mcp.Content) bool {
		_, ok := attachmentOf(content, false)
		return ok
	}
	return wantsFiles(tool) || result.StructuredContent == nil && !tool.Returns.Is("string") && slices.ContainsFunc(result.Content, isBinary)
}

// withFiles gives a file or a list of them, as the tool returns, or else the text beside the files.
func (c *Connection) withFiles(ctx context.Context, result *mcp.CallToolResult, tool *plan.Tool) (any, *wire.Failure) {
	var texts []string
	files := []any{}
	for _, content := range result.Content {
		a, ok := attachmentOf(content, wantsFiles(tool))
		if !ok {
			texts = append(texts, textOf(content))
			continue
		}
		file, failure := c.files.Keep(ctx, a.name(tool.MCP, len(files)+1), a.data)
		if failure != nil {
			return nil, failure.Maybe()
		}
		files = append(files, file.Value())
	}
	switch {
	case !wantsFiles(tool):
		return value.Object{"text": strings.Join(texts, "\n"), "files": files}, nil
	case !tool.Returns.IsFile():
		return files, nil
	case len(files) != 1:
		return nil, wire.Fail(wire.Invalid, "mcp_not_one_file", "{tool} gave {count} files where it returns one; let it return an array of files", tool.Name, len(files)).Maybe()
	default:
		return files[0], nil
	}
}

// name is the last part of a resource's address, or else like chart-1.png.
func (a attachment) name(tool string, number int) string {
	name := tool + "-" + strconv.Itoa(number)
	if address, err := url.Parse(a.uri); err == nil && strings.Trim(address.Path, "/") != "" {
		name = path.Base(address.Path)
	}
	if path.Ext(name) == "" {
		name += extensionOf(a.mediaType)
	}
	return name
}

// extensionOf gives none for a type that is not known.
func extensionOf(mediaType string) string {
	known, _ := mime.ExtensionsByType(mediaType)
	for _, usual := range []string{"." + path.Base(mediaType), ".txt", ".mp3", ".bin"} {
		if slices.Contains(known, usual) {
			return usual
		}
	}
	if len(known) == 0 {
		return ""
	}
	return known[0]
}
