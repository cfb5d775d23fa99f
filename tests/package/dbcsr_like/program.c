int describe_backend(void);

int main(void) { return describe_backend(); }
