// Answers questions with the real terraform-plugin-sdk and bridge, and times a migration in Go as a peer.
// `sdk-oracle TASK` reads a JSON array of questions and prints an array of answers.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
)

func main() {
	log.SetOutput(io.Discard)
	map[string]func(){
		"hashes":       answer(hashes),
		"replaces":     answer(replaces),
		"names":        answer(names),
		"time-migrate": answer(timeMigrate),
	}[os.Args[1]]()
}

func answer[Question, Answer any](each func(Question) Answer) func() {
	return func() {
		var questions []Question
		check(json.NewDecoder(os.Stdin).Decode(&questions))
		answers := make([]Answer, len(questions))
		for index, question := range questions {
			answers[index] = each(question)
		}
		check(json.NewEncoder(os.Stdout).Encode(answers))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
