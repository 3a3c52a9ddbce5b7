package main

import "errors"

func (j *job) writeGoPackage() error { return errors.New("--emit-go is not implemented yet") }
