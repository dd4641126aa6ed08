// Runs a Lua health check as Argo CD does, on each JSON object of standard input, and prints the statuses.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	lua "github.com/yuin/gopher-lua"
)

func main() {
	for objects := json.NewDecoder(os.Stdin); objects.More(); {
		var object any
		if err := objects.Decode(&object); err != nil {
			log.Fatal(err)
		}
		fmt.Println(assess(os.Args[1], object))
	}
}

// Argo CD opens neither the string nor the math library, which a stock Lua would hide.
func assess(script string, object any) string {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
		open(state)
	}
	deadline, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	state.SetContext(deadline)
	state.SetGlobal("obj", toLua(state, object))
	if err := state.DoString(script); err != nil {
		log.Fatal(err)
	}
	return state.GetField(state.Get(-1), "status").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		for _, entry := range value {
			table.Append(toLua(state, entry))
		}
	case map[string]any:
		for key, field := range value {
			table.RawSetString(key, toLua(state, field))
		}
	default:
		return lua.LNil
	}
	return table
}
