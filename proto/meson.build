public_headers = declare_dependency(include_directories: 'include')
