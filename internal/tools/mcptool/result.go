package mcptool

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

func body(result *mcp.CallToolResult, tool *plan.Tool) any {
	var blocks []string
	for _, content := range result.Content {
		blocks = append(blocks, textOf(content))
	}
	text := strings.Join(blocks, "\n")
	if result.StructuredContent != nil {
		return exactly(result.StructuredContent, text)
	}
	whole := parsed(text, tool.Returns)
	if _, isList := whole.([]any); isList || result.IsError || !tool.Returns.Is("array") || whole == nil && tool.Returns.Is("null") {
		return whole
	}
	// Python's SDK sends a list as a block for each item.
	items := []any{}
	for _, block := range blocks {
		items = append(items, parsed(block, tool.Returns.Items()))
	}
	return items
}

// exactly prefers the text where that is the structured result too, since only there do numbers keep their digits.
func exactly(structured any, text string) (exact any) {
	var rounded any
	if json.Unmarshal([]byte(text), &rounded) != nil || value.JSON(rounded) != value.JSON(structured) {
		text = value.JSON(structured)
	}
	_ = value.Unmarshal([]byte(text), &exact) // It is JSON either way.
	return exact
}

// parsed reads text as JSON, unless text is wanted. With no schema, only a list or an object is read.
func parsed(text string, want schema.Schema) any {
	var v any
	if want.Is("string") || want == nil && !strings.ContainsAny(text, "{[") || value.Unmarshal([]byte(text), &v) != nil {
		return text
	}
	return v
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return fmt.Sprintf("[a link to %s]", content.URI)
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Blob == nil {
			return content.Resource.Text
		}
	}
	return "[content that is not text]"
}
