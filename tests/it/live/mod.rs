mod ollama;
mod tools;
