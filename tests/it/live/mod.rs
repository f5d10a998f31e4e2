mod ollama;
